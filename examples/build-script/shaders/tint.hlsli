static const float4 tint = {1, 0.5, 0.25, 1};
