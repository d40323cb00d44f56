# The stages of .ci/run. Each starts as soon as those that it needs have passed.
#
# Niceness shares out the processors. Tests come first, since they wait much and some mind the clock.
# Work that nothing waits for comes last, and fills the gaps.
first = @.ci/stage $@ 0
next = @.ci/stage $@ 5
last = @.ci/stage $@ 19

jobs := $(shell getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL = $(jobs)
export CTEST_PARALLEL_LEVEL = $(jobs)

strict = -DJULIASCOPE_WERROR=ON
same_cuda = "-DJULIASCOPE_CUDA_FROM=$$PWD/build"
sanitize = -DJULIASCOPE_SANITIZE=address,undefined
sanitized_ctest = env -C build-sanitized ctest --output-on-failure --no-tests=error

stages = cross-tools test-tools build cuda package tests counts-cpu counts-opencl lint \
    windows-libraries windows aarch64 platforms sanitized sanitized-tests sanitized-opencl fuzz
.PHONY: all $(stages)
all: $(stages)

# apt does one installation at a time.
cross-tools:
	$(first) scripts/install-packages windows aarch64 package
test-tools: cross-tools
	$(first) scripts/install-packages run-tests platforms

# These take turns, since each of the scripts configures build/.
build:
	$(first) env JULIASCOPE_WERROR=ON scripts/prepare
cuda: build
	$(first) sh -c 'test -s build/cuda/paint.fatbin || ! echo "No CUDA kernels: CI needs nvcc on PATH."'
package: build cross-tools
	$(first) scripts/package
tests: package test-tools
	$(first) scripts/test

counts-cpu: build test-tools
	$(last) .ci/exact-counts cpu
# What uses OpenCL follows the tests, which have compiled its programs.
counts-opencl: tests
	$(next) .ci/exact-counts opencl

lint: build cross-tools
	$(last) scripts/lint

windows-libraries: cross-tools
	$(next) scripts/cross/windows-libraries
windows: windows-libraries cuda
	$(next) scripts/build-windows $(strict) $(same_cuda)
aarch64: cross-tools
	$(next) scripts/build-aarch64 $(strict)
platforms: package windows aarch64 test-tools
	$(first) tests/platforms/run

# With the sanitizers, -O2 takes twice as long to compile as -O1.
sanitized: cuda
	$(next) .ci/build build-sanitized all $(sanitize) $(same_cuda) \
	    -DCMAKE_BUILD_TYPE=RelWithDebInfo "-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -DNDEBUG"
sanitized-tests: sanitized test-tools
	$(first) $(sanitized_ctest) --label-exclude opencl
sanitized-opencl: sanitized-tests tests
	$(first) $(sanitized_ctest) --label-regex opencl

fuzz:
	$(last) env CC=clang .ci/build build-fuzz fuzz $(sanitize) -DJULIASCOPE_FUZZ=ON \
	    -DJULIASCOPE_CUDA=OFF -DJULIASCOPE_VIEWER=OFF -DJULIASCOPE_TESTS=OFF
