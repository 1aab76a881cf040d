"""Lookup tables that the graph fills itself."""
import numpy as np
import tensorflow as tf
from recording import case, exactly, ints, normal, raw

KEYS = np.array([12, -3, 7, 1 << 40], np.int64)
WANTED = exactly([[7, 8, -3], [1 << 40, -9, 1 << 50]], "s64")


def after(step, make):
    with tf.control_dependencies([step]):
        return make()


def filled(make, keys, values, fill=raw.LookupTableImportV2, **attrs):
    values = tf.convert_to_tensor(values)
    table = make(key_dtype=keys.dtype, value_dtype=values.dtype, **attrs)
    return after(fill(table_handle=table, keys=keys, values=values), lambda: tf.identity(table))


def find(table, keys, otherwise=-1.0):
    return raw.LookupTableFindV2(table_handle=table, keys=keys, default_value=otherwise)


def first_kind(x, values):
    table = raw.HashTable(key_dtype=tf.int64, value_dtype=tf.float32)
    return after(raw.InitializeTable(table_handle=table, keys=KEYS, values=values),
                 lambda: raw.LookupTableFind(table_handle=table, keys=x, default_value=0.5))


def changed(x, values, more):
    table = filled(raw.MutableHashTableV2, KEYS, values)
    inserted = raw.LookupTableInsertV2(table_handle=table, keys=np.array([8, 7, 8], np.int64), values=more)
    removed = after(inserted, lambda: raw.LookupTableRemoveV2(table_handle=table, keys=np.array([-3, 5], np.int64)))
    return after(removed, lambda: (find(table, x), raw.LookupTableSizeV2(table_handle=table)))


def exported(values):
    keys, values = raw.LookupTableExportV2(table_handle=filled(raw.MutableHashTableV2, KEYS, values), Tkeys=tf.int64,
                                           Tvalues=tf.float32)
    order = tf.argsort(keys)
    return tf.gather(keys, order), tf.gather(values, order)


def filled_twice(x, first, second):
    table = filled(raw.HashTableV2, KEYS, first)
    return after(raw.LookupTableImportV2(table_handle=table, keys=KEYS, values=second), lambda: find(table, x))


case("fixed", lambda x, v: find(filled(raw.HashTableV2, KEYS, v, raw.InitializeTableV2), x), WANTED, normal(4))
case("first_kind", first_kind, WANTED, normal(4))
case("filled_twice", filled_twice, WANTED, normal(4), normal(4))
case("many_keys", lambda x, v: find(filled(raw.HashTableV2, np.arange(300, 0, -3, np.int32), v), x), ints(-5, 310, 40),
     normal(100))
case("rows", lambda x, v, d: find(filled(raw.MutableHashTableOfTensorsV2, KEYS, v, value_shape=[2]), x, d),
     WANTED, normal(4, 2), normal(2))
case("empty", lambda x, d: find(filled(raw.MutableHashTableV2, KEYS[:0], tf.zeros([0])), x, d), WANTED, normal())
case("changed", changed, WANTED, normal(4), normal(3))
case("exported", exported, normal(4))
case("unfilled", lambda x: find(raw.MutableHashTableV2(key_dtype=tf.int64, value_dtype=tf.float32), x), WANTED,
     refused="nothing has filled the table")
case("fed_keys", lambda x, v: find(filled(raw.HashTableV2, tf.reshape(x, [6]), v), x), WANTED, normal(6),
     refused="must be known at compile time")
