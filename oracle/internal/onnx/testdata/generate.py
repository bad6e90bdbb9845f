"""Writes the models in more/ and what onnxruntime computes with them.

Needs numpy, onnx, onnxruntime, scikit-learn and skl2onnx. Run it in this folder.
"""
import json
import os

import numpy as np
import onnx.parser
import onnxruntime
from skl2onnx import to_onnx
from sklearn import ensemble, impute, linear_model, neural_network, preprocessing, tree
from sklearn.pipeline import make_pipeline

random = np.random.default_rng(1)
X = random.integers(-3, 4, (200, 4)).astype(np.float32)
score = X @ [1, -2, 0.5, 0] + random.normal(size=200)
two, three = (score > 0).astype(int), np.digitize(score, [-2, 2]) - 1
small = dict(n_estimators=3, max_depth=3, random_state=1)
expected = {}
os.makedirs("more", exist_ok=True)


def save(name, model, holes=False):
    onnx.save(model, f"more/{name}.onnx")
    session = onnxruntime.InferenceSession(model.SerializeToString())
    rows = X[:6].copy()
    if holes:
        rows[::2, 1] = np.nan
    outputs = session.run(None, {session.get_inputs()[0].name: rows})[-1]
    outputs = [list(o.values()) if isinstance(o, dict) else np.ravel(o).tolist() for o in outputs]
    expected[f"{name}.onnx"] = [
        {"input": [None if np.isnan(v) else v for v in row.tolist()], "output": [round(v, 6) for v in output]}
        for row, output in zip(rows, outputs)
    ]


def fitted(name, model, y, holes=False, **options):
    save(name, to_onnx(model.fit(X, y), X[:1], options=options or None), holes)


def written(name, opset, body):
    header = f'<ir_version: 9, opset_import: ["" : {opset}]> g (float[N,4] x) => (float[N,M] y)'
    save(name, onnx.parser.parse_model(header + "{" + body + "}"))


fitted("logistic2", linear_model.LogisticRegression(), two)
fitted("logistic3", linear_model.LogisticRegression(), np.array([">", "=", "<"])[three + 1])
fitted("ridge", make_pipeline(impute.SimpleImputer(), preprocessing.Normalizer(), linear_model.Ridge()), score, True)
fitted("tree", make_pipeline(preprocessing.StandardScaler(), tree.DecisionTreeClassifier(max_depth=3, random_state=1)), three)
forest = ensemble.RandomForestClassifier(**small)
fitted("forest2", forest, two)
# onnxruntime 1.26 gives -p for the first class here. scikit-learn's 1 - p is what the model means.
for case, output in zip(expected["forest2.onnx"], forest.predict_proba(X).round(6).tolist()):
    case["output"] = output
fitted("forest3", ensemble.RandomForestClassifier(**small), three, zipmap=False)
fitted("forest", ensemble.RandomForestRegressor(**small), score, True)
fitted("boosted2", ensemble.GradientBoostingClassifier(**small), two)
fitted("boosted3", ensemble.GradientBoostingClassifier(**small), three)
fitted("boosted", ensemble.GradientBoostingRegressor(**small), score)
fitted("no_zipmap", neural_network.MLPClassifier((3,), solver="lbfgs", random_state=1), three + 2, zipmap=False)
written("activations", 20, """
    half = Constant<value_float=0.5>() two = Constant<value_float=2.0>()
    a = LeakyRelu<alpha=0.2>(x) b = Elu(x) c = Selu(x) d = Gelu(x) e = Gelu<approximate="tanh">(x) f = Softplus(x)
    g = Erf(x) h = Neg(x) i = Abs(x) j = Exp(x) k = Log(f) l = Sqrt(i) m = Reciprocal(j) n = Clip(x, half, two)
    o = PRelu(x, half) p = Pow(x, two) q = Max(x, h, half) r = Min(x, half) s = Div(x, j) t = LogSoftmax(x) u = Dropout(x)
    y = Concat<axis=1>(a, b, c, d, e, f, g, k, l, m, n, o, p, q, r, s, t, u)""")
written("shapes", 18, """
    one = Constant<value_ints=[1]>() last = Constant<value_ints=[-1]>() zero = Constant<value_int=0>()
    start = Constant<value_ints=[-9223372036854775807]>() square = Constant<value_ints=[2, -1]>()
    first = Constant<value_ints=[0]>() scale = Constant<value_floats=[1.0, 2.0, 3.0, 4.0]>()
    shape = Shape(x) n = Gather(shape, zero) rows = Unsqueeze(n, first) cube = Concat<axis=0>(rows, square)
    folded = Reshape(x, cube) turned = Transpose<perm=[0, 2, 1]>(folded) a = Flatten(turned)
    b = Slice(x, last, start, one, last)
    left, right = Split<axis=1, num_outputs=2>(x) c = Sub(left, right)
    mean = ReduceMean(x, one) d = Mul(x, mean) e = ReduceSum<keepdims=0>(folded, one)
    f = LayerNormalization(x, scale, scale) dot = MatMul(x, scale) g = Unsqueeze(dot, one)
    y = Concat<axis=-1>(a, b, c, d, e, f, g)""")
written("old_shapes", 9, """
    cube = Unsqueeze<axes=[1]>(x) soft = Softmax(cube) a = Squeeze<axes=[1]>(soft)
    b = Slice<starts=[1], ends=[3], axes=[1]>(x) c, d = Split<axis=1, split=[1, 3]>(x)
    e = Clip<min=-1.0>(d) f = ReduceSum<axes=[1]>(x)
    y = Concat<axis=1>(a, b, c, e, f)""")

# For tests that work the answers out themselves.
for name, graph in {
    "named": "(float[N,1] b, int64[N,1] a) => (float[N,1] y) { f = Cast<to=1>(a) y = Sub(f, b) }",
    "siamese": "(float[N,2] p, float[N,2] q) => (float[N] y) { d = Sub(p, q) s = ReduceSum<axes=[1], keepdims=0>(d) y = Sigmoid(s) }",
    "fixed_batch": "(float[3,4] x) => (float[3] y) { s = Constant<value=int64[1] {3}>() r = ReduceSum<axes=[1]>(x) y = Reshape(r, s) }",
    "two_outputs": "(float[N,1] x) => (float[N,1] cost, float[N,1] gain) { cost = Neg(x) gain = Relu(x) }",
    "argmax": "(float[N,2] x) => (int64[N,1] y) { y = ArgMax<axis=1>(x) }",
    "mixed_rows": "(float[N,2] x) => (float[N,2] y) { m = ReduceMean<axes=[0]>(x) y = Sub(x, m) }",
    "transposed": "(float[N,2] x) => (float[2,N] y) { y = Transpose(x) }",
}.items():
    onnx.save(onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["" : 11]> g {graph}'), f"more/{name}.onnx")

with open("more/expected.json", "w") as file:
    file.write("{\n" + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in expected.items()) + "\n}\n")
