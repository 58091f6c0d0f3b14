"""Live translation engines (commands, local models, web APIs), and detecting when they change.

HTTP, keys and the budget belong in `services`; what to translate, in `project.translation`.
"""
