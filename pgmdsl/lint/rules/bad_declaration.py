"""A declaration contradicts itself or the model.

That is: a state listed twice, no states, two different `var` or two `let` for one name, a variable
that is both latent and observed, or an input that has a conditional.

```pgm
input rain
P(rain) P(wet | rain)
```

```pgm
input rain
P(wet | rain)
```
"""
