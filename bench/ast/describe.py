"""For each path on stdin that CPython parses, prints its definitions and its calls as a line of JSON."""
import ast
import json
import sys
import warnings

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def describe(tree):
    found, waiting = [], [(tree, "")]
    while waiting:
        node, owner = waiting.pop()
        body, inner = [], owner
        if isinstance(node, DEFINITIONS):
            first = min(each.lineno for each in [node, *node.decorator_list])
            body, inner = node.body, f"{node.name}:{first}"
            found.append(f"definition {inner}-{node.end_lineno} in {owner}")
        elif isinstance(node, ast.Call):
            name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            found.append(f"call of {name.rpartition('__')[2]} in {owner}")
        inside = set(map(id, body))
        waiting += [(child, inner if id(child) in inside else owner) for child in ast.iter_child_nodes(node)]
    return found


warnings.simplefilter("ignore")
for path in sys.stdin.read().splitlines():
    try:
        with open(path, "rb") as file:
            print(json.dumps([path, describe(ast.parse(file.read()))]))
    except (SyntaxError, ValueError, RecursionError):
        pass
