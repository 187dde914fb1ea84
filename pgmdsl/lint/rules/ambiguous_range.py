"""In a BUGS model, a range has arithmetic beside its colon, and no brackets.

JAGS, like R, reads `1:n+2` as `(1:n)+2`, OpenBUGS reads it as `1:(n+2)`, and NIMBLE refuses it. It
is read as JAGS does, unless the model then has errors. Every answer says which reading it rests on.

```bugs
model { for (i in 1:n+2) { x[i] ~ dnorm(0, 1) } }
```

```bugs
model { for (i in 1:(n+2)) { x[i] ~ dnorm(0, 1) } }
```
"""
