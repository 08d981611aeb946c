// both: -T ps_6_0
min16float main(min16float value : VALUE, min16int count : COUNT) : SV_Target {
    return saturate(value * count);
}
