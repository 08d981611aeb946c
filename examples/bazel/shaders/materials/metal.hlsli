float respond(float facing) { return pow(facing, 16); }
