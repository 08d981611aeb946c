// both: -T ps_6_0
static const float Weights[3] = {0.25, 0.5, 1};

float main(uint2 at : AT, float value : VALUE) : SV_Target {
    float kept[2] = {1, 2};
    kept[at.x] = value;
    return kept[at.y] * Weights[at.x];
}
