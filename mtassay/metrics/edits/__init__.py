"""Edit-distance and shift-search kernels, shared by WER, TER, TERp and CharacTER.

The metric classes themselves go in `lexical`, and what makes two words match in `matching`.
"""
