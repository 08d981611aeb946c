// Function and struct templates, with deduced, explicit, default and non-type arguments.
// in: 3 8
// out: 8 3 11 8 2 100 1

StructuredBuffer<int> In : register(t0);
RWStructuredBuffer<int> Out : register(u0);

template <typename T> T larger(T a, T b) { return a > b ? a : b; }
template <typename T, int N> T sum(vector<T, N> v) {
    T total = 0;
    [unroll] for (int i = 0; i < N; ++i) total += v[i];
    return total;
}

template <typename T, uint Capacity = 4> struct Stack {
    T items[Capacity];
    uint count;
    void push(T item) { items[count++] = item; }
    template <typename U> U top() { return (U)items[count - 1]; }
};

template <typename T> int code() { return 1; }
template <> int code<float>() { return 100; }

[numthreads(1, 1, 1)]
void main() {
    Out[0] = larger(In[0], In[1]);
    Out[1] = larger<int>(In[0], 3.9);
    Out[2] = sum(int2(In[0], In[1]));
    Stack<float> stack;
    stack.count = 0;
    stack.push(In[0]);
    stack.push(In[1] + 0.5);
    Out[3] = stack.top<int>();
    Out[4] = stack.count;
    Out[5] = code<float>();
    Out[6] = code<half3>();
}
