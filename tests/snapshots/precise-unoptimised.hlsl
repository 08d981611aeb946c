// both: -T ps_6_0 -Od
float main(float a : A, float b : B) : SV_Target {
    precise float error = (a + b) - a;
    if (error < 0)
        error = 0;
    return error;
}
