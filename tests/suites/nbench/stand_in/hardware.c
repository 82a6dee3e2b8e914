int hardware;
