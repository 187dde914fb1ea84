"""An index or a size has no value.

A model is unrolled before it is analysed, so every bound needs a number: from a `let`, or from
`--set N=10`. The unsafe fix adds a `let`.

```pgm
p(μ) ∏_{n=1}^N p(x_n | μ)
```

```pgm
let N = 3
p(μ) ∏_{n=1}^N p(x_n | μ)
```
"""
