"""Something that is not a name stands where a variable must.

A name with a space, a hyphen or a dot, or one that starts with a digit, goes in double quotes.

```pgm
P(job-loss)
```

```pgm
P("job-loss")
```
"""
