#!/usr/bin/env python3
"""Questions a release of LLVM through its shared library, which is all that some packages of it have.

As a command, it stands in for `llvm-as`, `llvm-dis` and `opt`.
"""

import argparse
import ctypes
import os
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_void_p
from typing import Any

RETURN_STATUS = 2  # LLVMReturnStatusAction


class Llvm:
    """One library. A process can load only one, since two would share LLVM's options."""

    def __init__(self, path: str, options: tuple[str, ...] = ()) -> None:
        self.library = ctypes.CDLL(path)
        words = [b"llvm", *map(os.fsencode, options)]
        self.call("LLVMParseCommandLineOptions", len(words), (c_char_p * len(words))(*words), b"")
        self.context = self.call("LLVMContextCreate")

    def call(self, symbol: str, *arguments: object, returns: Any = c_void_p) -> Any:
        """Calls a function of the C API, or a C++ one by its mangled name."""
        function = getattr(self.library, symbol)
        function.restype = returns
        result = function(*arguments)
        return c_void_p(result) if returns is c_void_p else result

    def release(self) -> int:
        major = c_uint()
        self.call("LLVMGetVersion", byref(major), None, None)
        return major.value

    def checked(self, symbol: str, *arguments: object) -> None:
        """Calls a function that returns true on failure, with a message in one more argument."""
        message = c_char_p()
        if self.call(symbol, *arguments, byref(message), returns=c_int):
            sys.exit((message.value or b"").decode(errors="replace"))

    def read_module(self) -> c_void_p:
        """The text or bitcode on standard input, verified."""
        buffer, module = c_void_p(), c_void_p()
        self.checked("LLVMCreateMemoryBufferWithSTDIN", byref(buffer))
        self.checked("LLVMParseIRInContext", self.context, buffer, byref(module))
        self.checked("LLVMVerifyModule", module, RETURN_STATUS)
        return module

    def run_passes(self, module: c_void_p, passes: str) -> None:
        options = self.call("LLVMCreatePassBuilderOptions")
        if error := self.call("LLVMRunPasses", module, passes.encode(), None, options):
            sys.exit(self.call("LLVMGetErrorMessage", error, returns=c_char_p).decode())

    def text(self, module: c_void_p) -> bytes:
        return bytes(self.call("LLVMPrintModuleToString", module, returns=c_char_p))

    def bitcode(self, module: c_void_p) -> bytes:
        buffer = self.call("LLVMWriteBitcodeToMemoryBuffer", module)
        size = self.call("LLVMGetBufferSize", buffer, returns=c_size_t)
        return ctypes.string_at(self.call("LLVMGetBufferStart", buffer), size)


def main() -> None:
    """Reads a module from standard input, and writes it to standard output."""
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags are LLVM's own.", allow_abbrev=False)
    parser.add_argument("library", help="the path of libLLVM")
    parser.add_argument("output", choices=["text", "bitcode"])
    parser.add_argument("--passes")
    given, options = parser.parse_known_args()
    llvm = Llvm(given.library, tuple(options))
    module = llvm.read_module()
    if given.passes:
        llvm.run_passes(module, given.passes)
    sys.stdout.buffer.write(llvm.text(module) if given.output == "text" else llvm.bitcode(module))


if __name__ == "__main__":
    main()
