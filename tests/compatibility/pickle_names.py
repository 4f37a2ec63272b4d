"""Which of our names a pickle holds."""

import pickle
import pickletools
import re

import pfnviz

PUBLIC = {f"pfnviz.{name}" for name in pfnviz.__all__}


def our_globals(content):
    """Each class or function of ours that a pickle of protocol 2 or 3 imports, as module.name."""
    named = [argument for opcode, argument, _ in pickletools.genops(content) if opcode.name == "GLOBAL"]
    return {name.replace(" ", ".") for name in named if name.startswith("pfnviz")}


def private_names(value):
    """The private names of ours in the pickle of `value`: those that it imports, and any text like a submodule."""
    content = pickle.dumps(value, protocol=3)  # later protocols import the same, but hide the names on the stack
    texts = {argument for _, argument, _ in pickletools.genops(content) if isinstance(argument, str)}
    return (our_globals(content) - PUBLIC) | {text for text in texts if re.match(r"pfnviz\.\w", text)}
