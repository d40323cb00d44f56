# Read after a Makefile of Automake's, this compiles those of LIBRARY's objects that lie in its folder,
# by its own rules. It avoids libtool, which takes longer to start than most of them take to compile.
listed := $(filter %.lo,$(lib$(LIBRARY)_la_OBJECTS) $(lib$(LIBRARY)_la_LIBADD))
here := $(foreach object,$(listed),$(if $(findstring /,$(object)),,$(object)))

# These take most of the time, and we link none of them. If a link for Windows misses a function of
# GMP's or MPFR's, take its file off these lists.
unused_mpfr = acos% ai asin% atan2u atanh atanu beta compound cosu cot% csc% digamma dot eint erandom erf% \
    exp10m1 exp2m1 expm1 factorial fpif gamma% grandom inp_str jn li2 lngamma log10p1 log2p1 \
    log_ui nrandom out_str pow_sj pow_uj powr random_deviate sec% sinu sum tan% urandom% yn zeta%
unused_mpz = %_raw %jacobi %prime_p %random %random2 %randomb %randomm 2fac_ui and bin_% cong% fib% \
    hamdist inp_str ior kron% lcm% luc% mfac_uiui millerrabin nextprime out_str perfpow powm_sec \
    primorial stronglucas xor
unused_mpn = %jacobi %mulmid add_err% broot% bsqrt% div_qr_2u_pi1 fib2% jacbase jacobi_2 mulmid_% \
    perfpow random% sec_% strongfibo sub_err% toom4_sqr toom52_mul toom54_mul toom62_mul trialdiv
unused_mpf = $(filter-out get_str set_si set_ui,$(here:.lo=))

.PHONY: generated objects
generated: $(BUILT_SOURCES)
objects: $(addsuffix .o,$(filter-out $(unused_$(LIBRARY)),$(here:.lo=)))
