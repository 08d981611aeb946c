// both: -T ps_6_0
int main(int kind : KIND) : SV_Target {
    int sum = 0;
    switch (kind) {
    case -1:
        sum = 5;
    case 2:
        sum += kind;
        break;
    default:
        discard;
    }
    return sum;
}
