"""A black box for loas explain --oracle "exec:python3 examples/oracle/model.py".

It scores the recipes in examples/recipes/recipes.csv. To explain your own model, load it at the top
and replace score(), for example with booster.predict(pandas.DataFrame(rows)).tolist().
"""
import json
import sys


def score(rows):
    """One number for each row, a dict from column name to value. Higher is preferred."""
    return [3 * row["pasta"] + row["latticini"] - 4 * row["cost"] for row in rows]


def answer(**fields):
    print(json.dumps(fields), flush=True)  # standard output is for answers only


columns = json.loads(sys.stdin.buffer.readline())["columns"]
answer(version=1, kind="items")
for line in sys.stdin.buffer:
    request = json.loads(line)
    rows = [dict(zip(columns, item)) for item in request["items"]]
    answer(id=request["id"], scores=score(rows))
