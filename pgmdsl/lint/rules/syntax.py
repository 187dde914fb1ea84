"""Text that the grammar cannot read.

Each statement is read alone, so a bad one does not hide the others.

```pgm
P(a) P(b | a
```

```pgm
P(a) P(b | a)
```
"""
