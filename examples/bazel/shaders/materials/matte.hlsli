float respond(float facing) { return facing / MATERIAL; }
