// both: -T ps_6_0
struct Base {
    uint low : 4;
    int high : 12;
};

template <typename T>
struct Scaled : Base {
    T factor;
    T apply() { return factor * high; }
};
StructuredBuffer<Scaled<float> > Items;

float main(uint index : INDEX) : SV_Target {
    Scaled<float> item = Items[index];
    return item.apply() + item.low;
}
