HOLDS(sizeof(half) == 2 && sizeof(min16int) == 2 && sizeof(uint16_t3) == 6);
HOLDS(uint16_t(65537) == 1 && int16_t(0x8000) == -32768);
SAME(half, float16_t);

void arithmetic(int16_t s, uint16_t us, half h, int i, float f) {
    TYPE(s + s, int16_t);
    TYPE(s + us, uint16_t);
    TYPE(s + 1, int16_t);
    TYPE(s + i, int);
    TYPE(s * h, half);
    TYPE(h * 0.5, half);
    TYPE(h * f, float);
    TYPE(asuint16(h), uint16_t);
}

int widened(float value);
uint widened(int value);
void promotion(half h, int16_t s) {
    TYPE(widened(h), int);
    TYPE(widened(s), uint);
}
