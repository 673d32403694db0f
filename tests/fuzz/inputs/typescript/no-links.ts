export = 0;
