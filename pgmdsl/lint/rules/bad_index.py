"""An index, a range or an ellipsis does not say which members it stands for.

`x_t-1` is one: it reads as `x_t` minus one, and was more likely meant as `x_{t-1}`.

```pgm
P(x_1)
for t in 2..5: x_t ~ Normal(x_t-1, 1)
```

```pgm
P(x_1)
for t in 2..5: x_t ~ Normal(x_{t-1}, 1)
```
"""
