"""In a BUGS model, a distribution or a function is unknown, or has too many or too few arguments.

The names of WinBUGS, OpenBUGS, JAGS and NIMBLE are all known. In NIMBLE, which lets you write your
own, only a likely slip is reported. Every argument is a parent whatever the call, so questions are
still answered, and `# noqa: bad-call` admits a distribution from a module of your own.

```bugs
model { mu ~ dnrom(0, 1) }
```

```bugs
model { mu ~ dnorm(0, 1) }
```
"""
