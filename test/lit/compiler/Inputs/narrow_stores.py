"""Prints each PTX store of part of a register that a floating-point instruction wrote."""

import re
import sys

WIDTHS = {"rs": 16, "r": 32, "rd": 64}
WRITE = re.compile(r"^[\s{]*(?:@\S+\s+)?([a-z]\S*)\s+(%r[sd]?\d+),", re.MULTILINE)
STORE = re.compile(r"^\s*(?:@\S+\s+)?st\.\S*[bus](\d+)\s+\[.*\],(.*);", re.MULTILINE)


def gives_float(opcode):
    types = re.findall(r"\.(b?f\d+(?:x2)?|[bsu]\d+)\b", opcode)
    return bool(types) and re.fullmatch(r"b?f\d+", types[0])


for function in re.split(r"^}", sys.stdin.read(), flags=re.MULTILINE):
    floats = {name for opcode, name in WRITE.findall(function) if gives_float(opcode)}
    for store in STORE.finditer(function):
        registers = re.findall(r"(%(r[sd]?)\d+)", store[2])
        if any(name in floats and int(store[1]) < WIDTHS[kind] for name, kind in registers):
            print(store[0].strip())
