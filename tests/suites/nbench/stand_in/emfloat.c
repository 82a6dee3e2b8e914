int emfloat;
