// Every input of an entry point needs a semantic.
// shaders: vs

float4 main(float4 position) : SV_Position { // error: semantic
    return position;
}
