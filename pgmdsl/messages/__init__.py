"""The wording of every fault that is found while a model is read. The readers only pick one."""

from typing import NamedTuple

from pgmdsl.diagnostics import Fault, Fix, Span


class Message(NamedTuple):
    """`code` is a lint rule. In the texts, `$name` stands for a detail that `at` is given."""

    code: str
    text: str
    help: str = ""

    def with_help(self, help: str) -> "Message":
        return self._replace(help=help)

    def at(self, span: Span, *fixes: Fix, **details: object) -> Fault:
        from string import Template

        text, help = (Template(each).substitute(details) for each in (self.text, self.help))
        return Fault(self.code, text, span, help, fixes)
