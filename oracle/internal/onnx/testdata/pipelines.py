"""Writes the models in pipelines/, a made-up table, and what onnxruntime computes for its rows.

Needs pandas, onnxruntime, scikit-learn, skl2onnx, lightgbm, xgboost and onnxmltools.
Usage: python pipelines.py [FOLDER ROWS TREES]; larger models make a stricter comparison.
"""
import json
import os
import sys
import warnings

import lightgbm
import numpy as np
import onnxmltools
import onnxruntime
import pandas as pd
import xgboost
from onnxmltools.convert.common.data_types import FloatTensorType
from skl2onnx import to_onnx
from sklearn import decomposition, discriminant_analysis, ensemble, feature_selection, impute, linear_model
from sklearn import naive_bayes, neural_network, preprocessing as pre, svm, tree
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline

warnings.simplefilter("ignore")
onnxruntime.set_default_logger_severity(3)
folder, shown, trees = sys.argv[1:] or ("pipelines", 24, 2)
shown, trees = int(shown), int(trees)
depth = 3 if trees < 5 else 7
random = np.random.default_rng(1)
n = max(300, shown)
table = pd.DataFrame({
    "age": random.integers(18, 70, n).astype(np.float32),
    "test score": random.integers(1, 100, n).astype(np.float32) / 10,
    "income": np.where(random.random(n) < 0.2, np.nan, random.integers(20, 90, n) * 1000).astype(np.float32),
    "rooms": random.integers(1, 7, n),
    "colour": random.choice(["red", "green", "dark blue", "grün"], n),
    "city": random.choice(["Oslo", "Rome", "Lima", "Pune", ""], n, p=[0.4, 0.3, 0.15, 0.03, 0.12]),
})
score = (table["test score"] - table.age / 10 + 3 * (table.colour == "red") + 2 * (table.city == "Rome")
         + 3 * table.rooms.isin([1, 4, 6]) + table.income.fillna(0) / 50000 + random.normal(size=n) - 4).to_numpy()
two = (score > 0).astype(int)
three = np.digitize(score, [-2, 2])
numbers = ["age", "test score", "rooms"]
holes = ["age", "income", "rooms"]
expected = {}


def save(name, model, feed, columns):
    with open(f"{folder}/{name}.onnx", "wb") as file:
        file.write(model.SerializeToString())
    session = onnxruntime.InferenceSession(model.SerializeToString())
    outputs = [o for o in session.run(None, feed) if isinstance(o, list) or o.dtype.kind == "f"]
    outputs = [[list(row.values()) for row in o] if isinstance(o, list) else o for o in outputs]
    values = np.hstack([np.reshape(o, (shown, -1)) for o in outputs])
    expected[name] = {"columns": columns, "outputs": [float(f"{v:.9g}") for v in values.ravel()]}


def matrix(name, steps, y, columns=numbers, kind=np.float32, options=None):
    X = table[columns].to_numpy(kind)
    model = make_pipeline(*steps).fit(X, y)
    save(name, to_onnx(model, X[:1], options={id(model[-1]): options} if options else None), {"X": X[:shown]}, columns)


def frame(name, transformers, last, y, remainder="drop"):
    model = make_pipeline(make_column_transformer(*transformers, remainder=remainder, sparse_threshold=0), last)
    exported = to_onnx(model.fit(table, y), table[:1])
    columns = {c.replace(" ", "_"): c for c in table}
    feed = {i.name: table[[columns[i.name]]][:shown].to_numpy() for i in exported.graph.input}
    save(name, exported, feed, [columns[name] for name in feed])


def boosted(name, convert, model, y, fit={}, **options):
    X = table[holes].to_numpy(np.float32)
    exported = convert(model.fit(X, y, **fit), initial_types=[("X", FloatTensorType([None, 3]))], **options)
    save(name, exported, {"X": X[:shown]}, holes)


def forest():
    return ensemble.RandomForestRegressor(trees, max_depth=depth, random_state=1)


small = dict(n_estimators=trees, max_depth=depth, random_state=1)
logistic, ridge = linear_model.LogisticRegression, linear_model.Ridge
onehot, ordinal = pre.OneHotEncoder, pre.OrdinalEncoder
scaled = pre.StandardScaler
lgbm, xgb = onnxmltools.convert_lightgbm, onnxmltools.convert_xgboost
light = dict(small, verbose=-1, min_data_per_group=5, cat_smooth=1, max_cat_to_onehot=1, n_jobs=1)
by_rooms = dict(categorical_feature=[2])
filled = make_pipeline(impute.SimpleImputer(strategy="median"), scaled())
commonest = impute.SimpleImputer(missing_values="", strategy="most_frequent")
models = {
    "onehot": (frame, [(filled, ["age", "income"]), (onehot(handle_unknown="ignore"), ["colour", "city"])], logistic(), two),
    "onehot_strict": (frame, [(onehot(), ["colour"]), (scaled(), ["test score"])], ridge(), score),
    "onehot_integers": (frame, [(onehot(drop="first"), ["rooms"]), ("passthrough", ["age"])], forest(), score),
    "onehot_floats": (frame, [(onehot(), ["age"])], ridge(), score),
    "onehot_mixed": (frame, [(onehot(drop="first"), ["colour", "rooms"])], ridge(), score),
    "ordinal": (frame, [(ordinal(), ["colour", "city"]), (ordinal(), ["rooms"])], forest(), score),
    "ordinal_unknown": (frame, [(ordinal(categories=[["red", "green"]], handle_unknown="use_encoded_value",
                                         unknown_value=-1), ["colour"])], ridge(), score),
    "imputed_text": (frame, [(make_pipeline(commonest, onehot()), ["city", "colour"])], logistic(), three),
    "target": (frame, [(pre.TargetEncoder(random_state=1), ["colour", "city"])], ridge(), score),
    "remainder": (frame, [(onehot(), ["colour", "city"]), (filled, ["income"])], forest(), score, "passthrough"),
    "scaled_integers": (frame, [(scaled(), ["rooms"]), (pre.MinMaxScaler(), ["age", "test score"])], forest(), score),
    "minmax": (matrix, [pre.MinMaxScaler(clip=True), forest()], score),
    "maxabs": (matrix, [pre.MaxAbsScaler(), forest()], score),
    "robust": (matrix, [pre.RobustScaler(), forest()], score),
    "normalised": (matrix, [pre.Normalizer(), forest()], score),
    "normalised_l1": (matrix, [scaled(), pre.Normalizer("l1"), forest()], score),
    "normalised_max": (matrix, [scaled(), pre.Normalizer("max"), ridge()], score),
    "binarised": (matrix, [pre.Binarizer(threshold=4), ridge()], score),
    "bins": (matrix, [pre.KBinsDiscretizer(3, encode="onehot-dense"), ridge()], score),
    "bins_ordinal": (matrix, [pre.KBinsDiscretizer(3, encode="ordinal"), ridge()], score),
    "polynomial": (matrix, [scaled(), pre.PolynomialFeatures(), forest()], score),
    "power": (matrix, [pre.PowerTransformer(), ridge()], score),
    "pca": (matrix, [scaled(), decomposition.PCA(2, whiten=True), forest()], score),
    "selected": (matrix, [feature_selection.SelectKBest(k=2), logistic()], two),
    "doubles": (matrix, [scaled(), ridge()], score, numbers, np.float64),
    "doubles_logistic": (matrix, [scaled(), logistic()], two, numbers, np.float64, dict(zipmap=False)),
    "integers": (matrix, [forest()], score, ["age", "rooms"], np.int64),
    "poisson": (matrix, [scaled(), linear_model.PoissonRegressor()], three),
    "ridge2": (matrix, [linear_model.RidgeClassifier()], two),
    "sgd2": (matrix, [scaled(), linear_model.SGDClassifier("log_loss", random_state=1)], two),
    "sgd3": (matrix, [scaled(), linear_model.SGDClassifier("modified_huber", random_state=1)], three),
    "linear_svc": (matrix, [scaled(), svm.LinearSVC()], two, numbers, np.float32, dict(raw_scores=True)),
    "linear_svr": (matrix, [scaled(), svm.LinearSVR(random_state=1)], score),
    "svr": (matrix, [scaled(), svm.SVR(epsilon=4)], score),
    "svr_polynomial": (matrix, [scaled(), svm.SVR(kernel="poly", degree=2, coef0=1, epsilon=4, C=0.1)], score),
    "svr_sigmoid": (matrix, [scaled(), svm.SVR(kernel="sigmoid", epsilon=4, C=0.1)], score),
    "svc_probabilities": (matrix, [scaled(), svm.SVC(probability=True, random_state=1)], two),
    "discriminant": (matrix, [discriminant_analysis.LinearDiscriminantAnalysis()], two),
    "bayes": (matrix, [naive_bayes.GaussianNB()], three),
    "calibrated": (matrix, [scaled(), CalibratedClassifierCV(logistic(), cv=2)], two),
    "network": (matrix, [scaled(), neural_network.MLPClassifier((3,), solver="lbfgs", random_state=1)], two),
    "tree2": (matrix, [tree.DecisionTreeClassifier(max_depth=depth, random_state=1)], two),
    "extra2": (matrix, [ensemble.ExtraTreesClassifier(**small)], np.array(["no", "yes"])[two]),
    "histogram": (matrix, [ensemble.HistGradientBoostingRegressor(max_iter=trees, max_depth=depth)], score, holes),
    "histogram2": (matrix, [ensemble.HistGradientBoostingClassifier(max_iter=trees, max_depth=depth)], two, holes),
    "adaboost2": (matrix, [ensemble.AdaBoostClassifier(n_estimators=trees, random_state=1)], two),
    "bagging": (matrix, [ensemble.BaggingRegressor(ridge(), 2, random_state=1)], score),
    "voting": (matrix, [ensemble.VotingRegressor([("a", ridge()), ("b", forest())])], score),
    "voting2": (matrix, [ensemble.VotingClassifier([("a", logistic()), ("b", ensemble.RandomForestClassifier(**small))],
                                                   voting="soft", flatten_transform=False)], two),
    "stacking": (matrix, [ensemble.StackingRegressor([("a", ridge()), ("b", forest())], ridge(), cv=2)], score),
    "lightgbm": (boosted, lgbm, lightgbm.LGBMRegressor(**light), score, by_rooms),
    "lightgbm2": (boosted, lgbm, lightgbm.LGBMClassifier(**light), two, by_rooms),
    "lightgbm3": (boosted, lgbm, lightgbm.LGBMClassifier(**light), three, by_rooms),
    "lightgbm_poisson": (boosted, lgbm, lightgbm.LGBMRegressor(objective="poisson", **light), three),
    "lightgbm_forest": (boosted, lgbm, lightgbm.LGBMClassifier(boosting_type="rf", subsample=0.5, subsample_freq=1, **light), two),
    "xgboost": (boosted, xgb, xgboost.XGBRegressor(n_jobs=1, **small), score),
    "xgboost2": (boosted, xgb, xgboost.XGBClassifier(n_jobs=1, **small), two),
    "xgboost3": (boosted, xgb, xgboost.XGBClassifier(n_jobs=1, **small), three),
}
os.makedirs(folder, exist_ok=True)
for name, (export, *arguments) in models.items():
    export(name, *arguments)
matrix("columns2", [logistic()], two, options=dict(zipmap="columns"))
matrix("columns3", [logistic()], three - 1, options=dict(zipmap="columns"))
matrix("columns_text", [logistic()], np.array([">", "=", "<"])[three], options=dict(zipmap="columns"))
matrix("raw_scores", [ensemble.GradientBoostingClassifier(**small)], two, options=dict(raw_scores=True))
matrix("raw_scores3", [logistic()], three, options=dict(raw_scores=True))
# onnxruntime scores this one's classes in the wrong order, so it must be refused.
matrix("svc", [scaled(), svm.SVC()], two)
del expected["svc"]

table[:shown].to_csv(f"{folder}/items.csv", index=False)
with open(f"{folder}/expected.json", "w") as file:
    file.write("{\n" + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in expected.items()) + "\n}\n")
