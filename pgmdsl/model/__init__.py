"""From a syntax tree to an unrolled model that remembers where each factor was written."""
