/* Between fixed-point numbers and the balanced digits of kernels/interface/fft_orbit.h. */
#ifndef RENDER_FFT_DIGITS_H
#define RENDER_FFT_DIGITS_H

#include "deep/engine.h"
#include "kernels/interface/fft_orbit.h"

/* Bits that do not fit are dropped. The parts of z must be less than 2^15 in size. */
void fft_digits_of_fixed(FftDigit *digits, int count, const FixedPoint *z);

/* The count must be a multiple of 4. */
void fft_digits_to_fixed(FixedPoint *z, const FftDigit *digits, int count);

LeadingPoint fft_digits_to_leading(const LeadingDigits *leading);
MiddlingPoint fft_digits_to_middling(const LeadingDigits *leading);

#endif
