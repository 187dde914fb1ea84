"""The one resolver, from trees to a program."""

from pgmdsl.program.resolver.stages import resolve

__all__ = ["resolve"]
