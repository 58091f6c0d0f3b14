"""A list of common given names with their gender, for the checks of pronouns and names."""

# Only names that are widely used for one gender alone.
_FEMININE = """
Abigail Adriana Agnes Alexandra Alice Alicia Alison Amanda Amelia Amy Ana Angela Anita Ann Anna
Anne Annie Audrey Barbara Beatrice Beth Betty Brenda Bridget Camilla Carla Carmen Carol Caroline
Catherine Cecilia Charlotte Cheryl Chloe Christina Christine Cindy Claire Clara Claudia Cynthia
Daniela Deborah Debra Denise Diana Diane Donna Dora Doris Dorothy Edith Eleanor Elena Elisabeth
Eliza Elizabeth Ella Ellen Emilia Emily Emma Erica Erika Esther Eva Fatima Fiona Frances Francesca
Gabriela Giulia Gloria Greta Hana Hanna Hannah Heidi Helen Helena Helga Hillary Ines Ingrid Irene
Irina Isabel Isabella Ivana Jacqueline Jana Jane Janet Janice Jennifer Jenny Jessica Jill Joanna
Joanne Josephine Judith Judy Julia Julie Juliet Karen Katarina Kate Katherine Kathleen Kathy Katie
Kimberly Kristina Laura Lauren Leah Lena Linda Lisa Louise Lucia Lucy Lydia Maggie Margaret Maria
Marie Marilyn Marta Martha Martina Mary Megan Meghan Melanie Melissa Mia Michelle Miriam Molly
Monica Monika Nadia Nancy Naomi Natalia Natalie Natasha Nicole Nina Nora Olga Olivia Pamela
Patricia Paula Petra Priya Rachel Rebecca Rita Rosa Ruth Sabine Sally Samantha Sandra Sara Sarah
Serena Sharon Sheila Shirley Silvia Simona Sofia Sonia Sophia Sophie Stella Stephanie Susan
Susanne Suzanne Sylvia Tanya Tatiana Teresa Theresa Tina Ursula Valentina Valerie Vanessa Vera
Veronica Veronika Wendy Yvonne Zoe Zuzana
"""
_MASCULINE = """
Aaron Abraham Adam Adrian Ahmed Alan Albert Alberto Alexander Alfred Andreas Andrew Anthony Anton
Antonio Arthur Barack Barry Ben Benjamin Bernard Bob Boris Brandon Brett Brian Bruce Bruno Carl
Carlos Charles Christopher Colin Craig Dan Daniel Dave David Dennis Derek Diego Dmitri Donald
Douglas Edward Emmanuel Eric Erik Ethan Eugene Felix Fernando Francesco Francisco Frank Franz Fred
Frederick Friedrich Gabriel Gary Geoffrey George Gerald Giovanni Giuseppe Gordon Graham Greg
Gregory Hans Harold Harry Hassan Henry Howard Hugh Hugo Ian Ibrahim Igor Isaac Ivan Jack Jacob
Jacques Jake James Jason Jeff Jeffrey Jeremy Jim Jimmy Joe Johann John Johnny Jonathan Jorge Jose
Josef Joseph Joshua Jozef Juan Justin Karl Keith Ken Kenneth Kevin Klaus Larry Lawrence Leo
Leonard Liam Louis Lucas Luis Luke Manuel Marco Marcus Marek Mario Mark Martin Matt Matthew Michael
Miguel Mike Mohammed Muhammad Nathan Neil Nicholas Nick Nicolas Nigel Noah Oliver Omar Oscar Otto
Pablo Paolo Patrick Paul Pavel Pedro Peter Phil Philip Pierre Ralph Raymond Ricardo Richard Robert
Roberto Roger Ronald Roy Russell Ryan Samuel Scott Sean Sebastian Sergei Simon Stanley Stefan
Stephen Steve Steven Stuart Ted Thomas Tim Timothy Todd Tom Tomas Tony Victor Vincent Vladimir
Walter Wayne William Wolfgang Zachary
"""

GENDERS = {
    **dict.fromkeys(_FEMININE.split(), "feminine"),
    **dict.fromkeys(_MASCULINE.split(), "masculine"),
}
