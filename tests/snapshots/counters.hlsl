// both: -T cs_6_0
ConsumeStructuredBuffer<float2> From;
AppendStructuredBuffer<float2> To;

[numthreads(1, 1, 1)]
void main() {
    To.Append(From.Consume().yx);
}
