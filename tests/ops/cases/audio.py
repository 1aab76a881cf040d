"""Spectrograms and mel-frequency cepstral coefficients."""
import tensorflow as tf
from recording import between, case, exactly, normal, raw


def spectrogram(window, stride, squared):
    return lambda x: raw.AudioSpectrogram(input=x, window_size=window, stride=stride, magnitude_squared=squared)


case("power", spectrogram(20, 7, True), normal(50, 2), slack=10)
case("magnitude", spectrogram(16, 19, False), normal(54, 1), slack=10)
case("shortest_window", spectrogram(2, 1, True), normal(4, 3))
case("too_few_samples", spectrogram(9, 2, True), normal(8, 2))
case("defaults", lambda x: raw.Mfcc(spectrogram=x, sample_rate=16000), between(0, 2, 2, 2, 257), slack=10)
case("fed_rate", lambda x, rate: raw.Mfcc(
    spectrogram=x, sample_rate=rate, lower_frequency_limit=300, upper_frequency_limit=7000, filterbank_channel_count=9,
    dct_coefficient_count=9), between(0, 2, 1, 3, 65), exactly(22050, "s32"), slack=10)
case("whole_band",
     lambda x: raw.Mfcc(spectrogram=x, sample_rate=8000, lower_frequency_limit=0, filterbank_channel_count=6,
                        dct_coefficient_count=4), between(0, 2, 1, 2, 33), slack=10)
case("empty_filters", lambda x: raw.Mfcc(spectrogram=x, sample_rate=16000), between(0, 2, 1, 2, 17), slack=100)
case("silence", lambda x: raw.Mfcc(spectrogram=tf.zeros_like(x), sample_rate=16000, dct_coefficient_count=1),
     normal(1, 2, 129))
case("rate_too_low", lambda x: raw.Mfcc(spectrogram=x, sample_rate=4000), normal(1, 2, 33),
     refused="past half of the sample rate")
