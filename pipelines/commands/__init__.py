"""The subcommands of `mtassay`, one in each module: options, help text and printing.

The work itself belongs in the library. Heavy imports stay inside functions, to keep help instant.
"""
