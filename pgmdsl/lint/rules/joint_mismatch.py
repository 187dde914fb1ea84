"""The two sides of an equation name different variables.

A left-hand side is optional. If there is one, its right-hand side defines every variable that it
lists, which catches a factor that was lost in copying.

```pgm
P(a, b, c) = P(a) P(b | a)
```

```pgm
P(a, b, c) = P(a) P(b | a) P(c | b)
```
"""
