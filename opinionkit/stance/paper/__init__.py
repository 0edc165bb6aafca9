"""The methods of Somasundaran and Wiebe (2009), which take two topics."""
