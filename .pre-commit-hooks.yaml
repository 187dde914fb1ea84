- id: pgmdsl-check
  name: pgmdsl check
  description: Lint probabilistic graphical models, and check their assertions.
  entry: pgmdsl check --force-exclude
  language: python
  files: \.(pgm|bugs?|jags)$
  require_serial: true

- id: pgmdsl-format
  name: pgmdsl format
  description: Lay out .pgm files in the one way.
  entry: pgmdsl format --force-exclude
  language: python
  files: \.pgm$
  require_serial: true
