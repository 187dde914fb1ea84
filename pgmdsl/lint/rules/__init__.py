"""One rule a module. Its docstring is its page in the manual, and `check` words its findings.

In a docstring, the first example breaks the rule and the last one does not.
"""
