"""BUGS, JAGS and NIMBLE models.

Where the text and the data fix every loop, `layout`, `edges` and `grounding` unroll the model
exactly. Otherwise `open_sizes` writes it as a program whose graph covers any data.
"""
