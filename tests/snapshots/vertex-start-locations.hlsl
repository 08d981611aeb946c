// both: -T vs_6_8
float4 main(uint id : SV_VertexID, int first : SV_StartVertexLocation) : SV_Position {
    return int(id) + first;
}
