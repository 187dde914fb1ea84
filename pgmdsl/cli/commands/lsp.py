import argparse
import gc


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="ignored; some editors add it")


def run(arguments: argparse.Namespace) -> int:
    from pgmdsl.editor.server.language_server import serve

    gc.enable()  # unlike the other commands, this one runs for days
    return serve()
