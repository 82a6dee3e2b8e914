int sysspec;
