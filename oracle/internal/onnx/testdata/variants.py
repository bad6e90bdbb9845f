"""Writes variants.json.gz: single operators with many mixes of attributes, and onnxruntime's outputs.

An output of null means that onnxruntime refuses the model, or leaves part of its output unset.
"""
import base64
import gzip
import itertools
import json

import numpy as np
import onnxruntime
from onnx import helper, numpy_helper, parser

onnxruntime.set_default_logger_severity(4)
FLOAT, INT64, DOUBLE = 1, 7, 11
ROWS = np.array([[0, 1], [1, -2], [0.5, 0.1], [np.nan, 3], [-1.7, 16777217], [2.5, 0.3]])
cases = []


def record(name, model, kind=FLOAT, rows=ROWS, unset=False):
    rows = rows[~np.isnan(rows).any(1)].round() if kind == INT64 else rows
    try:
        session = onnxruntime.InferenceSession(model.SerializeToString())
        output = session.run(["y"], {"x": rows.astype(helper.tensor_dtype_to_np_dtype(kind))})[0]
        output = None if unset else [repr(v) for v in output.astype(float).ravel().tolist()]
    except Exception:
        output = None
    cases.append(dict(name=name, model=base64.b64encode(model.SerializeToString()).decode(),
                      input=[repr(v) for v in rows.ravel().tolist()], output=output))


def single(operator, label, kind=FLOAT, result=FLOAT, rows=ROWS, unset=False, version=3, **attributes):
    outputs = ["label", "y"] if operator.endswith("Classifier") else ["y"]
    node = helper.make_node(operator, ["x"], outputs, domain="ai.onnx.ml", **attributes)
    graph = helper.make_graph([node], "g", [helper.make_tensor_value_info("x", kind, [None, 2])],
                              [helper.make_tensor_value_info("y", result, None)])
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", version)]
    record(f"{operator} {label}", helper.make_model(graph, opset_imports=opsets, ir_version=9), kind, rows, unset)


def stumps(prefix, ids, weights, mode="BRANCH_LEQ", **more):
    """One tree for each two leaves; the trees test the two inputs in turn."""
    trees = range(len(ids) // 2)
    attributes = dict(
        nodes_treeids=[t for t in trees for _ in range(3)], nodes_nodeids=[0, 1, 2] * len(trees),
        nodes_featureids=[t % 2 for t in trees for _ in range(3)], nodes_modes=[mode, "LEAF", "LEAF"] * len(trees),
        nodes_values=[0.5, 0, 0] * len(trees), nodes_truenodeids=[1, 0, 0] * len(trees),
        nodes_falsenodeids=[2, 0, 0] * len(trees))
    attributes.update({prefix + "treeids": [t for t in trees for _ in range(2)], prefix + "nodeids": [1, 2] * len(trees),
                       prefix + "ids": ids, prefix + "weights": weights})
    return attributes | more


transforms = ["NONE", "LOGISTIC", "SOFTMAX"]
for case in itertools.product([[0, 0], [1, 1], [0, 1], [0, 0, 1, 1]], [0.2, -0.2], transforms, [None, [0.1], [0.1, 0.25]]):
    ids, weight, transform, base = case
    single("TreeEnsembleClassifier", case, unset=ids == [0, 1] and base == [0.1], classlabels_int64s=[0, 1],
           **stumps("class_", ids, [weight, 0.7, 0.1, 0.4][:len(ids)], post_transform=transform, base_values=base))
for case in itertools.product(transforms, [None, [0.1, 0.2, 0.3]]):
    single("TreeEnsembleClassifier", case, classlabels_strings=list("abc"),
           **stumps("class_", [0, 1, 2, 1], [0.2, -0.7, 0.1, 0.4], post_transform=case[0], base_values=case[1]))
for case in itertools.product([1, 2], transforms, ["SUM", "AVERAGE", "MIN", "MAX"], [FLOAT, DOUBLE]):
    targets, transform, aggregate, kind = case
    single("TreeEnsembleRegressor", case, kind, n_targets=targets, aggregate_function=aggregate,
           post_transform=transform, base_values=[0.1, 0.3][:targets],
           **stumps("target_", [0, targets - 1, 0, 0, 0, 0], [0.2, -0.7, 0.1, 0.4, 0.33, -1.1]))
for case in itertools.product(["LT", "LEQ", "EQ", "NEQ", "GTE", "GT"], [0, 1]):
    single("TreeEnsembleRegressor", case, n_targets=1, nodes_missing_value_tracks_true=[case[1], 0, 0],
           **stumps("target_", [0, 0], [1.0, 2.0], "BRANCH_" + case[0]))
single("TreeEnsembleRegressor", "small votes are lost", n_targets=1,
       **stumps("target_", [0] * 6, [16777216.0, 16777216.0, 1.0, 1.0, 1.0, 1.0]))
for kind in [FLOAT, INT64, DOUBLE]:
    single("TreeEnsembleClassifier", ("large threshold", kind), kind, classlabels_int64s=[0, 1],
           **stumps("class_", [0] * 4, [1.0, 2.0, 4.0, 8.0], nodes_values=[0.5, 0, 0, 16777216.0, 0, 0]))
    single("Scaler", kind, kind, offset=[0.1, 1.0], scale=[0.3, 0.7])
    for norm in ["MAX", "L1", "L2"]:
        single("Normalizer", (norm, kind), kind, norm=norm)
    for zeros in [0, 1]:
        single("OneHotEncoder", (zeros, kind), kind, cats_int64s=[1, 0, -1], zeros=zeros)
for case in itertools.product([FLOAT, DOUBLE], ["nodes_values", "target_weights", "base_values"]):
    kind, name = case
    attributes = stumps("target_", [0] * 4, [0.1, 0.2, 0.4, 0.8], nodes_values=[0.5, 0, 0, 0.1, 0, 0], base_values=[0.3])
    attributes[name + "_as_tensor"] = numpy_helper.from_array(np.array(attributes.pop(name)))
    single("TreeEnsembleRegressor", case, kind, n_targets=1, **attributes)
for case in itertools.product(transforms, [1, 2, 3]):
    transform, count = case
    linear = dict(coefficients=[2.0, 0, -1.0, 0, 0.5, 0][:2 * count], intercepts=[-0.5, 0.2, 0.1][:count],
                  post_transform=transform)
    single("LinearRegressor", case, targets=count, **linear)
    for multi_class in [0, 1]:
        single("LinearClassifier", (case, multi_class), classlabels_ints=[0, 1, 2][:max(2, count)],
               multi_class=multi_class, **linear)
single("Scaler", "no offset", scale=[2.0])
single("Scaler", "unknown attribute", offset=[1.0], scale=[2.0], shift=[1.0])
single("Scaler", "wrong type", offset=[1], scale=[2.0])
single("Imputer", "floats", imputed_value_floats=[7.0, 8.0], replaced_value_float=np.nan)
single("Imputer", "zeros", imputed_value_floats=[7.0], replaced_value_float=0.0)
single("Imputer", "integers", INT64, INT64, imputed_value_int64s=[7, 8], replaced_value_int64=1)
single("Binarizer", "empty cell", threshold=0.5)
single("Binarizer", "full", rows=ROWS[:3], threshold=0.5)
for version in [2, 4]:
    single("LabelEncoder", version, version=version, keys_floats=[np.nan, 1.0], values_floats=[5.0, 6.0], default_float=9.0)
    single("LabelEncoder", (version, "no default"), INT64, INT64, version=version, keys_int64s=[1], values_int64s=[5])
single("LabelEncoder", "tensors", INT64, version=4, keys_tensor=numpy_helper.from_array(np.array([1, 0])),
       values_tensor=numpy_helper.from_array(np.array([5, 6], "f")),
       default_tensor=numpy_helper.from_array(np.array([7], "f")))

constants = "tenth = Constant<value=float {0.1}>() three = Constant<value=float {3}>() one = Constant<value=int64[1] {1}>()"
for opset, body in [
    (13, "a = Mul(x, tenth) b = Add(a, three) c = Div(b, tenth) d = Sub(c, x) y = Sqrt(d)"),
    (13, "y = Sum(x, tenth, tenth, three)"),
    (13, "y = Pow(x, three)"),
    (13, "a = Cast<to=7>(x) b = Neg(a) c = Cast<to=9>(b) y = Cast<to=1>(c)"),
    (13, "a = IsNaN(x) b = Greater(x, tenth) c = Or(a, b) y = Where(c, three, x)"),
    (16, "a = LessOrEqual(x, tenth) b = GreaterOrEqual(x, tenth) c = And(a, b) y = Cast<to=1>(c)"),
    (13, "a = Floor(x) b = Ceil(x) c = Round(x) y = Concat<axis=1>(a, b, c)"),
    (13, "a = Cast<to=7>(x) b = Cast<to=8>(a) c = Cast<to=7>(b) y = Cast<to=1>(c)"),
    (13, "a = ArgMax<axis=1>(x) y = Cast<to=1>(a)"),
    (13, "a = ReduceMax<axes=[1]>(x) b = ReduceMin<axes=[-1]>(x) c = ReduceProd<axes=[1]>(x) y = Concat<axis=1>(a, b, c)"),
    (18, "a = ReduceL2(x, one) b = ReduceSumSquare(x, one) y = Concat<axis=1>(a, b)"),
    (11, "a = Unsqueeze<axes=[2]>(x) y = Softmax(a)"),
    (13, "a = Unsqueeze(x, one) y = Softmax(a)"),
    (13, "y = ReduceSum<axes=[1]>(x)"),
    (18, "y = ReduceMean<axes=[1]>(x)"),
    (11, "y = Clip<min=0.0>(x)"),
    (13, "y = Unsqueeze<axes=[1]>(x)"),
    (13, "y = Relu<alpha=0.1>(x)"),
    (13, "y = Relu(x, x)"),
    (13, "y = Add(x, one)"),
    (13, "y = Flatten<axis=3>(x)"),
    (6, "y = Add<broadcast=1>(x, tenth)"),
    (99, "y = Relu(x)"),
]:
    text = f'<ir_version: 9, opset_import: ["" : {opset}]> g (float[N,2] x) => (float[] y) {{ {constants} {body} }}'
    record(f"{opset} {body}", parser.parse_model(text), rows=ROWS if "IsNaN" in body else np.delete(ROWS, 3, 0))

with open("variants.json.gz", "wb") as file:
    file.write(gzip.compress(json.dumps(cases).encode(), mtime=0))
