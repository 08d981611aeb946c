// Declared access is checked where the image is used, through calls too.

[[hlslc::access("readonly")]] RWTexture2D<float> Source;
[[hlslc::access("writeonly")]] RWBuffer<float> Target;

void clear(RWTexture2D<float> image) {
    image[uint2(0, 0)] = 0; // error: Source
}

[numthreads(1, 1, 1)]
void main() {
    clear(Source);
    float old = Target[0]; // error: Target
    Target[1] = old;
}
