// A CUDA call does not stop the program when it fails. It returns an error, which must be checked.
static void check(cudaError_t error)
{
    if (error != cudaSuccess) {
        fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
        exit(1);
    }
}

int main()
{
    // The declarations go here.

    // A launch returns at once, so it is timed by events, which the GPU stamps as it passes them.
    cudaEvent_t started, ended;
    check(cudaEventCreate(&started));
    check(cudaEventCreate(&ended));
    // The launches go here.

    // This copy waits for the kernels.
    unsigned char *picture = (unsigned char *)malloc(4ULL * width * height);
    check(cudaMemcpy(picture, pixels, 4ULL * width * height, cudaMemcpyDeviceToHost));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, started, ended));

    FILE *file = fopen("picture.ppm", "wb");
    if (!file) {
        perror("picture.ppm");
        return 1;
    }
    fprintf(file, "P6\n%d %d\n255\n", width, height);
    for (size_t pixel = 0; pixel < (size_t)width * height; pixel++)
        fwrite(picture + 4 * pixel, 1, 3, file);
    printf("Drew picture.ppm in %.3f ms; a first launch also loads the code.\n", milliseconds);

    free(picture);
    // The buffers are freed here.
    return fclose(file) != 0;
}
