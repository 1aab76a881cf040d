"""Non-maximum suppression."""
import numpy as np
import tensorflow as tf
from recording import between, case, exactly, inf, normal, raw


def padded(most, overlap=0.2, score=-inf):
    return lambda boxes, scores: raw.NonMaxSuppressionV4(
        boxes=boxes, scores=scores, max_output_size=most, iou_threshold=overlap, score_threshold=score,
        pad_to_max_output_size=True)


for most in 0, 3, 20:
    case(f"NonMaxSuppressionV4_{most}", padded(most, score=-0.5), between(0, 1, 12, 4), normal(12))
case("NonMaxSuppressionV4_f16", padded(5), between(0, 1, 8, 4, dtype="f16"), normal(8, dtype="f16"))
case("NonMaxSuppressionV4_no_boxes", padded(2), normal(0, 4), normal(0))
for overlap in 0.0, 0.5, 1.0:  # Equal scores, flat boxes, and overlaps and scores at their thresholds.
    case(f"NonMaxSuppressionV4_ties_{overlap}", padded(6, overlap, 0.0), exactly(
        [[0, 0, 2, 2], [0, 0, 1, 2], [2, 2, 0, 0], [1, 1, 1, 3], [5, 5, 6, 6], [8, 8, 9, 9]]),
         exactly([1, 1, 1, 2, 0, 0.5]))
for sigma in 0.0, 0.3:
    for score in -5.0, 0.2:
        case(f"NonMaxSuppressionV5_{sigma}_{score}", lambda boxes, scores, sigma: raw.NonMaxSuppressionV5(
            boxes=boxes, scores=scores, max_output_size=12, iou_threshold=0.2, score_threshold=score,
            soft_nms_sigma=sigma,
            pad_to_max_output_size=True), between(0, 1, 14, 4), normal(14), exactly(sigma))


def of_constants():
    rng = np.random.default_rng(0)
    boxes, scores, overlaps = (rng.random(shape, np.float32) for shape in ([9, 4], [9], [9, 9]))
    shared = dict(scores=scores, max_output_size=7)
    return [raw.NonMaxSuppression(boxes=boxes, iou_threshold=0.1, **shared),
            raw.NonMaxSuppressionV2(boxes=boxes, iou_threshold=0.2, **shared),
            raw.NonMaxSuppressionV3(boxes=boxes, iou_threshold=0.2, score_threshold=0.4, **shared),
            raw.NonMaxSuppressionV4(boxes=boxes, iou_threshold=0.2, score_threshold=0.4, **shared),
            raw.NonMaxSuppressionWithOverlaps(overlaps=overlaps, overlap_threshold=0.6, score_threshold=0.1, **shared)]


case("NonMaxSuppression_of_constants", of_constants)
case("NonMaxSuppressionV3_of_feeds", lambda boxes, scores: tf.image.non_max_suppression(boxes, scores, 2),
     normal(3, 4), normal(3))

for box_sets, per_class, total, pad, clip in (1, 3, 5, False, True), (3, 2, 9, True, False), (3, 9, 30, False, True):
    case(f"CombinedNonMaxSuppression_{total}", lambda boxes, scores: raw.CombinedNonMaxSuppression(
        boxes=boxes, scores=scores, max_output_size_per_class=per_class, max_total_size=total, iou_threshold=0.2,
        score_threshold=-0.3, pad_per_class=pad, clip_boxes=clip), between(-0.2, 1.2, 2, 6, box_sets, 4),
         normal(2, 6, 3))
