// Two sets of weights must differ in perspective.
// shaders: ps
// model: 6.1

float3 main(float3 here : SV_Barycentrics0,
            sample float3 there : SV_Barycentrics1) : SV_Target { // error: exactly one must be 'noperspective'
    return here - there;
}
